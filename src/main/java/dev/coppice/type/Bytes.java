package dev.coppice.type;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

/** This is a BYTES value. It takes over the array that it is given, which nobody may change afterwards. */
public final class Bytes implements Comparable<Bytes> {
    private final byte[] array;

    public Bytes(byte[] array) {
        this.array = array;
    }

    public static Bytes utf8(String text) {
        return new Bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    public byte[] array() {
        return array;
    }

    public int length() {
        return array.length;
    }

    public String base64() {
        return Base64.getEncoder().encodeToString(array);
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, other.array);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }

    @Override
    public String toString() {
        return base64();
    }
}
