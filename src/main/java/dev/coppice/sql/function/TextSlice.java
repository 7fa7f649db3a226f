package dev.coppice.sql.function;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Text that lies in an array as UTF-8, which spares a {@link BytesBody} decoding what an engine would encode again. */
public final class TextSlice {
    private final byte[] bytes;
    private final int from;
    private final int length;

    public TextSlice(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.length = to - from;
    }

    public static TextSlice of(Object text) {
        if (text instanceof TextSlice slice) {
            return slice;
        }
        byte[] bytes = ((String) text).getBytes(StandardCharsets.UTF_8);
        return new TextSlice(bytes, 0, bytes.length);
    }

    /** A slice as a String, and any other value as it is. */
    public static @Nullable Object decoded(@Nullable Object value) {
        return value instanceof TextSlice slice ? slice.toString() : value;
    }

    /** In bytes. */
    public int length() {
        return length;
    }

    public void copyTo(byte[] target, int place) {
        System.arraycopy(bytes, from, target, place, length);
    }

    @Override
    public String toString() {
        return new String(bytes, from, length, StandardCharsets.UTF_8);
    }
}
