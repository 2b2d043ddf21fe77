borough_test(transport LINK borough_transport PkgConfig::ENET)
