borough_add_parts()
