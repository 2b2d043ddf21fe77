borough_test(transport LINK borough_secure PkgConfig::ENET)
