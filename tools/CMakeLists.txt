# With sanitizers, optimising the tools takes far longer than running them.
add_compile_options($<$<CONFIG:Sanitize>:-O0>)
borough_add_parts()
