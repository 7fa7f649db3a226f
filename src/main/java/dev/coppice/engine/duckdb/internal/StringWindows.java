package dev.coppice.engine.duckdb.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fetches strings from native memory. A call into the driver costs far more than a short copy, so the strings that start
 * on one page are fetched as one window, in whatever order the rows have them.
 *
 * <p>That reads the memory between them, where a slip would end the JVM. But memory is mapped by whole pages, and a window
 * touches no page that none of its strings does.
 */
final class StringWindows {
    /** No platform has pages of under 4 KB. */
    private static final int PAGE_BITS = 12;

    private static final ThreadLocal<ByteBuffer> REQUEST = ThreadLocal.withInitial(
            () -> ByteBuffer.allocateDirect(StringReader.WIDTH).order(ByteOrder.nativeOrder()));

    static final class Window {
        private long start;
        private long end;
        private byte @Nullable [] bytes;

        Window(long address, int length) {
            start = address;
            end = address + length;
        }

        int placeOf(long address) {
            return (int) (address - start);
        }

        byte[] bytes() {
            if (bytes == null) {
                ByteBuffer request =
                        REQUEST.get().putInt(0, Math.toIntExact(end - start)).putLong(StringReader.POINTER, start);
                bytes = (byte[]) Objects.requireNonNull(CApi.VECTOR_GET_STRING.call(request, 0));
            }
            return bytes;
        }
    }

    /** A hash table with open addressing, which is never over half full. */
    private final @Nullable Window[] byPage;

    StringWindows(int mostStrings) {
        byPage = new Window[4 * Integer.highestOneBit(mostStrings)];
    }

    /** The window that will hold the string. None may be read before all the strings have been added. */
    Window add(long address, int length) {
        int slot = slotOf(address);
        Window window = byPage[slot];
        if (window == null) {
            window = new Window(address, length);
            byPage[slot] = window;
        }
        window.start = Math.min(window.start, address);
        window.end = Math.max(window.end, address + length);
        return window;
    }

    private int slotOf(long address) {
        long page = address >>> PAGE_BITS;
        for (int slot = (int) page * 31; ; slot++) {
            slot &= byPage.length - 1;
            Window window = byPage[slot];
            if (window == null || window.start >>> PAGE_BITS == page) {
                return slot;
            }
        }
    }
}
