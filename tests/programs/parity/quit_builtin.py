try:
    quit()
finally:
    print("finally")
