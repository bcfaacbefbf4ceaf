/* Stands in for hidapi, so that OpenRGB's real USB drivers run with no hardware.
 *
 * HID_LAB names a folder. Its file "devices" has a line for each device on the bus:
 *     vendor product interface page usage echoes product-string
 * Every packet sent to device N is appended to the file "N.log" there, as a line of hex. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device.h"

enum { MOST_DEVICES = 32, IDLE_MICROSECONDS = 2000 };

static struct device devices[MOST_DEVICES];
static int count;
static pthread_once_t plugged_in = PTHREAD_ONCE_INIT;

static void plug_in(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s/devices", getenv("HID_LAB"));
    FILE *list = fopen(path, "r");
    if (!list) abort();
    for (; count < MOST_DEVICES; count++) {
        struct device *device = &devices[count];
        struct info *info = &device->info;
        *info = (struct info){.path = device->path, .serial = L"", .maker = L"Lab", .name = device->name};
        if (fscanf(list, "%hx %hx %d %hx %hx %d %127l[^\n]", &info->vendor, &info->product, &info->interface,
                   &info->page, &info->usage, &device->echoes, device->name) != 7)
            break;
        snprintf(device->path, sizeof device->path, "/dev/hidraw%d", count);
        snprintf(path, sizeof path, "%s/%d.log", getenv("HID_LAB"), count);
        device->log = open(path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    }
    fclose(list);
}

struct info *hid_enumerate(unsigned short vendor, unsigned short product) {
    pthread_once(&plugged_in, plug_in);
    struct info *found = NULL;
    for (int n = count - 1; n >= 0; n--) {
        struct info *info = &devices[n].info;
        if ((vendor && vendor != info->vendor) || (product && product != info->product)) continue;
        struct info *copy = malloc(sizeof *copy);
        *copy = *info;
        copy->next = found;
        found = copy;
    }
    return found;
}

void hid_free_enumeration(struct info *list) {
    for (struct info *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

struct device *hid_open_path(const char *path) {
    for (int n = 0; n < count; n++)
        if (!strcmp(path, devices[n].path)) return &devices[n];
    return NULL;
}

int hid_write(struct device *device, const byte *data, size_t size) {
    memset(device->request, 0, sizeof device->request);
    memcpy(device->request, data, size < sizeof device->request ? size : sizeof device->request);
    remember(device);
    device->owes_answer = 1;

    /* One write, so that packets from a driver's two threads cannot mix. */
    char *line = malloc(2 * size + 1);
    for (size_t n = 0; n < size; n++) sprintf(line + 2 * n, "%02x", data[n]);
    line[2 * size] = '\n';
    if (write(device->log, line, 2 * size + 1) < 0) abort();
    free(line);
    return size;
}

int hid_get_feature_report(struct device *device, byte *reply, size_t size) {
    /* The answer is made apart, so that it need not care how much of it the driver wants. */
    byte whole[sizeof device->request] = {0};
    size_t length = answer(device, whole);
    device->owes_answer = 0;
    if (size > length) size = length;
    memcpy(reply, whole, size);
    return size;
}

/* A real read would block until the device spoke. Answering again keeps a driver from hanging. */
int hid_read(struct device *device, byte *reply, size_t size) {
    if (!device->owes_answer) usleep(IDLE_MICROSECONDS);
    return hid_get_feature_report(device, reply, size);
}

int hid_read_timeout(struct device *device, byte *reply, size_t size, int milliseconds) {
    if (device->owes_answer) return hid_get_feature_report(device, reply, size);
    if (milliseconds) usleep(IDLE_MICROSECONDS);
    return 0;
}

int hid_send_feature_report(struct device *device, const byte *data, size_t size) {
    return hid_write(device, data, size);
}

int hid_get_input_report(struct device *device, byte *reply, size_t size) {
    return hid_get_feature_report(device, reply, size);
}

static int copy_text(wchar_t *into, size_t size, const wchar_t *text) {
    wcsncpy(into, text, size);
    into[size - 1] = 0;
    return 0;
}

int hid_get_product_string(struct device *device, wchar_t *into, size_t size) {
    return copy_text(into, size, device->name);
}

int hid_get_manufacturer_string(struct device *device, wchar_t *into, size_t size) {
    return copy_text(into, size, device->info.maker);
}

int hid_get_serial_number_string(struct device *device, wchar_t *into, size_t size) {
    return copy_text(into, size, device->info.serial);
}

int hid_get_indexed_string(struct device *device, int index, wchar_t *into, size_t size) {
    return copy_text(into, size, L"");
}

int hid_get_report_descriptor(struct device *device, byte *reply, size_t size) { return -1; }
const wchar_t *hid_error(struct device *device) { return L""; }
void hid_close(struct device *device) {}
int hid_init(void) { return 0; }
int hid_exit(void) { return 0; }
