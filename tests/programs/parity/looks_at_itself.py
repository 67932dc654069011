import inspect, traceback
def me():
    return inspect.stack()[0].function
print(me(), inspect.getsource(me))
try:
    1 / 0
except ZeroDivisionError as error:
    print([frame.line for frame in traceback.extract_tb(error.__traceback__)])
