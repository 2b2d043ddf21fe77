borough_test(transport LINK borough_c borough_secure PkgConfig::ENET)
