/* What the made-up devices say: just enough for their drivers to find LEDs and keep writing. */
#include <string.h>

#include "device.h"

#define ID(vendor, product) ((unsigned)(vendor) << 16 | (product))
#define ASROCK_BOARD ID(0x26CE, 0x01A2)

static unsigned id(const struct device *device) { return ID(device->info.vendor, device->info.product); }

static void asus_board(const byte *request, byte *reply) {
    reply[0] = 0xEC;
    if (request[1] == 0x82) {
        reply[1] = 0x02;
        strcpy((char *)reply + 2, "AULA3-AR32-0207");
    } else {
        reply[1] = 0x30;
        reply[0x06] = 3; /* addressable headers */
        reply[0x1F] = 3; /* LEDs of its own, of which */
        reply[0x21] = 1; /* are plain RGB headers */
    }
}

static void asrock_board(const struct device *device, byte *reply) {
    enum { ABSENT = 30, RAINBOW = 0x0E };
    const byte *request = device->request, sizes[8] = {1, 1, 80, 80, ABSENT, ABSENT, ABSENT, ABSENT};
    if (request[1] == 0x14 && request[3] == 1) reply[4] = 0x0F; /* a bit for each zone that it has */
    if (request[1] == 0x14 && request[3] == 2) memcpy(reply + 4, sizes, sizeof sizes);
    if (request[1] == 0x11) {
        byte told = device->memory[request[3] % 8];
        reply[3] = request[3];
        reply[4] = told ? told - 1 : RAINBOW;
        reply[8] = 0xE0; /* speed */
    }
}

/* Without these the driver goes on with a size that it never set, and the server dies of it. */
static void evision_keyboard(const byte *request, byte *reply) {
    const byte capabilities[7] = {0xAA, 0x55, [5] = 126 /* keys */};
    memcpy(reply, request, 64);
    if (request[3] == 0x03) memcpy(reply + 8, capabilities, sizeof capabilities);
}

static void gigabyte_board(byte *reply) {
    const byte grb[3] = {2, 0, 1}; /* where blue, green and red go */
    strcpy((char *)reply + 12, "IT5702-GIGABYTE V2.0.10.0");
    for (int header = 0; header < 3; header++) memcpy(reply + 44 + 4 * header, grb, sizeof grb);
}

/* After ten packets that are not named back, the driver drops every frame for five seconds. */
static void hyperx_microphone(const byte *request, byte *reply) { memcpy(reply + 14, request, 2); }

static void nzxt_kraken(const byte *request, byte *reply) {
    reply[0] = request[0] + 1;
    reply[1] = request[1];
    if (request[0] == 0x20) { /* what is plugged into each channel: nothing, the ring, the logo */
        reply[0x15] = 0x10;
        reply[0x1B] = 0x11;
    }
}

/* ASRock's driver asks for each zone's mode again after a resize, and believes the answer. */
void remember(struct device *device) {
    const byte *request = device->request;
    if (id(device) == ASROCK_BOARD && request[1] == 0x10 && request[3] < 8)
        device->memory[request[3]] = request[4] + 1; /* 0 is for a zone never told */
}

size_t answer(struct device *device, byte *reply) {
    const byte *request = device->request;
    switch (id(device)) {
    case ID(0x0B05, 0x1867): /* without an answer, this family's driver deletes itself and the server dies */
    case ID(0x0B05, 0x1887):
    case ID(0x0B05, 0x1889):
    case ID(0x0B05, 0x879E):
    case ID(0x0B05, 0x19AF): asus_board(request, reply); break;
    case ASROCK_BOARD: asrock_board(device, reply); break;
    case ID(0x320F, 0x5041):
    case ID(0x3299, 0x0012): evision_keyboard(request, reply); break;
    case ID(0x048D, 0x5702): gigabyte_board(reply); break;
    case ID(0x03F0, 0x02B5): hyperx_microphone(request, reply); break;
    case ID(0x1E71, 0x2007): nzxt_kraken(request, reply); break;
    case ID(0x1462, 0x7C37): /* an MSI board, whose driver is chosen by the length of this report */
        reply[0] = 0x52;
        return 185;
    default:
        if (device->echoes) memcpy(reply, request, sizeof device->request);
    }
    return sizeof device->request;
}
