borough_test(viewer LINK borough_http)
