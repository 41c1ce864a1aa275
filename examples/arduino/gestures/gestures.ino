// Tells gestures from an accelerometer whose three axes are on the pins A0, A1 and A2.
//
// 1. Record. Leave RECORDING at 1, and upload. Save a minute of the serial monitor's lines for each
//    gesture, as wave_1.csv, shake_1.csv, idle_1.csv and so on. More people make a better model.
// 2. Make model.h in this folder:
//    centroidsim fit idle_*.csv wave_*.csv shake_*.csv --label-by-file --window 128 --max-bytes 2048 -o model.json
//    centroidsim export model.json -o model.h
// 3. Set RECORDING to 0, and upload again.

#ifndef RECORDING
#define RECORDING 1
#endif

#if !RECORDING
#include "model.h"
model_window window = {0};
#endif

// The model knows only samples, so record and predict at the same rate: here, 100 a second.
const unsigned long MILLISECONDS = 10;
unsigned long last = 0;

void setup() {
    Serial.begin(115200);
    if (RECORDING) Serial.println("ax,ay,az");
}

void loop() {
    if (millis() - last < MILLISECONDS) return;
    last += MILLISECONDS;
    float sample[3] = {(float)analogRead(A0), (float)analogRead(A1), (float)analogRead(A2)};
#if RECORDING
    for (int axis = 0; axis < 3; axis++) {
        Serial.print((int)sample[axis]);
        Serial.print(axis < 2 ? ',' : '\n');
    }
#else
    int answer = model_push(&window, sample);
    if (answer != MODEL_WAITING) Serial.println(window.unusual ? "none of these" : model_label(answer));
#endif
}
