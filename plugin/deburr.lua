require('deburr.command').create()
