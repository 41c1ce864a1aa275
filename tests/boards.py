"""Running an exported model: in C on this machine, on a simulated Uno, and on MicroPython."""

import re
import subprocess
from array import array
from pathlib import Path
from tempfile import TemporaryDirectory

import centroidsim as cs

from .helpers import need_program

STRICT = ["-Wall", "-Wextra", "-Werror"]
STANDARD = {"gcc": ["-std=c99", "-pedantic", "-Wno-overlength-strings"], "g++": ["-x", "c++"]}
# A cell is a line: "n" and a number, or "t" and a category.
C_MAIN = r"""
#include <stdio.h>
#include <stdlib.h>
#include "model.h"
int main(void) {
    static char line[4096];
    static float row[MODEL_FEATURES];
    for (int at = 0; fgets(line, sizeof line, stdin); at = (at + 1) % MODEL_FEATURES) {
        line[strlen(line) - 1] = 0;
        row[at] = line[0] == 't' ? model_code(at, line + 1) : (float)atof(line + 1);
        if (at + 1 < MODEL_FEATURES) continue;
        float distance, answer = (float)model_predict_with_distance(row, &distance);
        printf("%.9g %.9g\n", answer, distance);
    }
    return 0;
}
"""
PYTHON_MAIN = """
import sys, model
for line in sys.stdin:
    print(repr(model.predict_with_distance(eval(line))))
"""
# Timer 1 counts every eighth cycle, and the simulator prints what is sent to the serial port.
AVR_MAIN = r"""
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include "model.h"
static const float rows[][MODEL_FEATURES] PROGMEM = {%s};
static volatile uint16_t overflows;
ISR(TIMER1_OVF_vect) { overflows++; }
static void put(char letter) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = letter; }
static void print(uint32_t number) { if (number > 9) print(number / 10); put('0' + number %% 10); }
int main(void) {
    UCSR0B = 1 << TXEN0, TIMSK1 = 1 << TOIE1;
    sei();
    for (unsigned at = 0; at < sizeof rows / sizeof *rows; at++) {
        float row[MODEL_FEATURES];
        memcpy_P(row, rows[at], sizeof row);
        overflows = 0, TCNT1 = 0, TCCR1B = 2;
        int answer = model_predict(row);
        uint32_t ticks = TCNT1 + ((uint32_t)overflows << 16);
        TCCR1B = 0;
        put('<');
        for (const char *label = model_label(answer); *label; label++) put(*label);
        put('|'), print(8 * ticks), put('>'), put('\n');
    }
    cli();
    sleep_mode();
}
"""
AVR_SMALLEST = """
#include "model.h"
int main(void) {
    float row[MODEL_FEATURES];
    for (int at = 0; at < MODEL_FEATURES; at++) row[at] = *(volatile float *)0x100;
    return model_predict(row);
}
"""


def output_of(*command, folder=None, stdin=""):
    done = subprocess.run(
        command, cwd=folder, input=stdin, capture_output=True, encoding="utf-8", timeout=600
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout + done.stderr


def program(body):
    """A C program with this body, which includes model.h."""
    return f'#include <stdio.h>\n#include "model.h"\nint main(void) {{ {body} return 0; }}\n'


def run_c(header, main, stdin="", compiler="gcc"):
    """What a program prints that includes this header as model.h."""
    with TemporaryDirectory() as folder:
        Path(folder, "model.h").write_text(header, encoding="ascii")
        Path(folder, "main.c").write_text(main, encoding="utf-8")
        flags = [*STRICT, *STANDARD[compiler], "-O1"]
        output_of(need_program(compiler), *flags, "main.c", "-o", "main", "-lm", folder=folder)
        return output_of("./main", folder=folder, stdin=stdin)


def in_c(model, rows, compiler="gcc"):
    """Each row's prediction and distance, in the form that the library gives them."""
    cells = [cell for row in rows for cell in row]
    asked = "".join(
        f"t{c}\n" if isinstance(c, str) else f"n{'nan' if c is None else c}\n" for c in cells
    )
    lines = run_c(cs.export_c(model), C_MAIN, asked, compiler).splitlines()
    found = [tuple(map(float, line.split())) for line in lines]
    if hasattr(model, "classes_"):
        return [(None if n < 0 else model.classes_[int(n)], distance) for n, distance in found]
    is_monitor = hasattr(model, "limit_")
    return [
        (None if x != x or (d == float("inf") and (is_monitor or x < 0)) else x, d)
        for x, d in found
    ]


def in_python(model, rows, *command):
    """The same, from the exported module. Rows arrive one at a time, to take none of the heap."""
    with TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(cs.export_python(model), encoding="ascii")
        asked = "".join(ascii(list(row)) + "\n" for row in rows)
        lines = output_of(*command, "-c", PYTHON_MAIN, folder=folder, stdin=asked).splitlines()
    return [eval(line, {"inf": float("inf")}) for line in lines]


def build_for_uno(folder, header, main, compiler="avr-gcc"):
    """Build main.elf, and give its bytes of flash and of static RAM."""
    Path(folder, "model.h").write_text(header, encoding="ascii")
    Path(folder, "main.c").write_text(main)
    flags = ["-mmcu=atmega328p", "-Os", "-std=gnu99" if compiler == "avr-gcc" else "-std=gnu++11"]
    output_of(
        need_program(compiler), *flags, *STRICT, "main.c", "-o", "main.elf", "-lm", folder=folder
    )
    text, data, bss = map(int, output_of("avr-size", "main.elf", folder=folder).split()[6:9])
    return text + data, data + bss


def size_on_uno(header):
    """The flash and static RAM of a whole program that only predicts."""
    with TemporaryDirectory() as folder:
        return build_for_uno(folder, header, AVR_SMALLEST)


def simulate(folder):
    """What main.elf sends to the serial port."""
    return output_of(
        need_program("simavr"), "-m", "atmega328p", "-f", "16000000", "main.elf", folder=folder
    )


def on_uno(header, rows):
    """Each row's label, and the cycles that it took. The rows hold numbers and gaps."""
    cells = (("NAN" if x is None else repr(array("f", [x])[0]) for x in row) for row in rows)
    with TemporaryDirectory() as folder:
        build_for_uno(
            folder, header, AVR_MAIN % ", ".join("{" + ", ".join(row) + "}" for row in cells)
        )
        return [(label, int(n)) for label, n in re.findall(r"<(.*)\|(\d+)>", simulate(folder))]
