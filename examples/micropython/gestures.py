# Tells gestures from an accelerometer whose three axes are on the pins 26, 27 and 28.
#
# 1. Record. With no model.py on the board, this prints samples. Save a minute of each gesture:
#    mpremote run gestures.py > wave_1.csv
# 2. Make model.py, and copy it to the board:
#    centroidsim fit *_*.csv --label-by-file --window 128 --max-bytes 2048 -o model.json
#    centroidsim export model.json -o model.py
# 3. Run this again.

import time

from machine import ADC, Pin

try:
    import model
except ImportError:
    model = None
    print("ax,ay,az")

# The model knows only samples, so record and predict at the same rate: here, 100 a second.
MILLISECONDS = 10
axes = [ADC(Pin(pin)) for pin in (26, 27, 28)]
due = time.ticks_ms()

while True:
    due = time.ticks_add(due, MILLISECONDS)
    time.sleep_ms(max(0, time.ticks_diff(due, time.ticks_ms())))
    sample = [axis.read_u16() for axis in axes]
    if not model:
        print(*sample, sep=",")
    elif answer := model.push(sample):
        print("none of these" if model.unusual else answer)
