import logging
logging.basicConfig(filename="out.txt", format="%(levelname)s %(message)s")
logging.warning("careful")
