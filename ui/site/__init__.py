"""What surrounds the labs: navigation, page layout, sharing and lessons."""
