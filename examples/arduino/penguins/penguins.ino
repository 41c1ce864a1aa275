// Names a penguin from its measurements, and learns from those that you name yourself.
//
// First make model.h in this folder, and then open this sketch in the Arduino IDE and upload it:
//
//     centroidsim fit sample:penguins --model centroid --max-bytes 1024 -o model.json
//     centroidsim export model.json -o model.h
//
// In the serial monitor, at 9600 baud, type a line like EXAMPLE below. An empty cell is a gap. To
// teach the board, add a comma and the species.

#define MODEL_LEARN
#include "model.h"

// The top of model.h lists the columns: the island, four measurements, and the sex.
const char EXAMPLE[] = "Biscoe,46.1,13.2,211,4500,female";

// Cuts the next cell off the front of the line.
char *nextCell(char *&line) {
  char *cell = line;
  line += strcspn(line, ",");
  if (*line) *line++ = 0;
  return cell;
}

void answer(char *line) {
  float row[MODEL_FEATURES];
  for (int column = 0; column < MODEL_FEATURES; column++) {
    char *cell = nextCell(line);
    bool isCategory = column == 0 || column == 5;
    row[column] = isCategory ? model_code(column, cell) : *cell ? atof(cell) : NAN;
  }

  for (int number = 0; number < MODEL_CLASSES; number++) {
    if (strcmp(line, model_label(number)) == 0 && model_learn(row, number)) {
      Serial.println(F("learned"));
      return;
    }
  }

  float distance;
  int number = model_predict_with_distance(row, &distance);
  Serial.print(number < 0 ? "no answer" : model_label(number));
  Serial.print(F(" at distance "));
  Serial.println(distance);
}

char line[80];
size_t length = 0;

void setup() {
  Serial.begin(9600);
  answer(strcpy(line, EXAMPLE));
}

void loop() {
  int letter = Serial.read();
  if (letter == '\n' || letter == '\r') {
    line[length] = 0;
    if (length > 0) answer(line);
    length = 0;
  } else if (letter >= 0 && length < sizeof line - 1) {
    line[length++] = letter;
  }
}
