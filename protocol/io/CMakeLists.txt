find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(Threads REQUIRED)
borough_library(io FOLDERS .
  PUBLIC borough_state nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE spdlog::spdlog ICU::i18n ICU::uc)
