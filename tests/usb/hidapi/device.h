#include <stddef.h>
#include <wchar.h>

typedef unsigned char byte;

/* The layout of hidapi's hid_device_info. */
struct info {
    char *path;
    unsigned short vendor, product;
    wchar_t *serial;
    unsigned short release;
    wchar_t *maker, *name;
    unsigned short page, usage;
    int interface;
    struct info *next;
    int bus;
};

struct device {
    struct info info;
    char path[32];
    wchar_t name[128];
    int log;
    int echoes; /* whether an unknown request is answered with itself, or with zeros */
    volatile int owes_answer;
    byte request[2048];
    byte memory[8]; /* for what a device must remember between requests */
};

void remember(struct device *device);
/* Fills `reply`, which is zeroed and as long as `request`. Returns how much of it the device would send. */
size_t answer(struct device *device, byte *reply);
