require('deburr.command').create()
require('deburr.project').follow()
