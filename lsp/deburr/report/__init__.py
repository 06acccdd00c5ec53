"""What deburr says about a workspace: status, why, the map and the HTML page."""
