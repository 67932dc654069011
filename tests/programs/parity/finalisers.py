class Noisy:
    def __del__(self):
        print("finalised")
kept = Noisy()
print("end")
