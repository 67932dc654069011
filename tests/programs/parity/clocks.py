import datetime, time
start = time.monotonic()
time.sleep(0.05)
print(time.monotonic() - start >= 0.05, datetime.date.today().year > 2000, time.time.__name__)
class Timed:
    clock, pause = time.perf_counter, time.sleep
Timed().pause(0)
print(Timed().clock() > 0)
