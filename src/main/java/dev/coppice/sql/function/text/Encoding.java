package dev.coppice.sql.function.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.Bytes;
import dev.coppice.type.SqlLiterals;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways of writing BYTES as a STRING, by their names in {@code CAST ... FORMAT}. */
enum Encoding {
    BASE2,
    BASE8,
    BASE16,
    HEX,
    BASE32,
    BASE64,
    BASE64M,
    ASCII,
    UTF8;

    static Encoding named(String format) {
        try {
            return valueOf(Ascii.toUpperCase(format.strip()).replace("UTF-8", "UTF8"));
        } catch (IllegalArgumentException unknown) {
            throw CoppiceException.invalidQuery("Invalid format '" + format + "'");
        }
    }

    String encode(Bytes bytes) {
        byte[] array = bytes.array();
        return switch (this) {
            case BASE2 -> toBits(array);
            case BASE8 -> {
                String bits = "0".repeat(Math.floorMod(-array.length * 8, 3)) + toBits(array);
                yield IntStream.range(0, bits.length() / 3)
                        .mapToObj(i -> Integer.toString(Integer.parseInt(bits, i * 3, i * 3 + 3, 2)))
                        .collect(Collectors.joining());
            }
            case BASE16, HEX -> HexFormat.of().formatHex(array);
            case BASE32 -> BaseEncoding.base32().encode(array);
            case BASE64 -> bytes.base64();
            case BASE64M -> Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(array);
            case ASCII -> strictly(StandardCharsets.US_ASCII, array);
            case UTF8 -> strictly(StandardCharsets.UTF_8, array);
        };
    }

    Bytes decode(String text) {
        try {
            return new Bytes(
                    switch (this) {
                        case BASE2 -> fromBits(text, 1);
                        case BASE8 ->
                            fromBits(
                                    text.chars()
                                            .mapToObj(digit -> Integer.toBinaryString(
                                                            8 + Integer.parseInt(Character.toString(digit), 8))
                                                    .substring(1))
                                            .collect(Collectors.joining()),
                                    3);
                        case BASE16, HEX -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text);
                        case BASE32 -> BaseEncoding.base32().decode(Ascii.toUpperCase(text));
                        case BASE64, BASE64M ->
                            Base64.getDecoder().decode(CharMatcher.whitespace().removeFrom(text));
                        case ASCII, UTF8 -> Bytes.utf8(encode(Bytes.utf8(text))).array();
                    });
        } catch (IllegalArgumentException malformed) {
            throw CoppiceException.invalidQuery(
                    "Failed to decode invalid " + (this == HEX ? "hexadecimal" : Ascii.toLowerCase(name()))
                            + " string: " + SqlLiterals.string(text));
        }
    }

    private static String toBits(byte[] array) {
        return IntStream.range(0, array.length)
                .mapToObj(i -> Integer.toBinaryString(0x100 | (array[i] & 0xff)).substring(1))
                .collect(Collectors.joining());
    }

    /** Bits before the first whole byte count as one more, unless they are fewer than a digit and all 0. */
    private static byte[] fromBits(String bits, int bitsPerDigit) {
        int odd = bits.length() % 8;
        String whole = odd < bitsPerDigit && bits.startsWith("0".repeat(odd))
                ? bits.substring(odd)
                : "0".repeat(8 - odd) + bits;
        byte[] array = new byte[whole.length() / 8];
        for (int i = 0; i < array.length; i++) {
            array[i] = (byte) Integer.parseInt("0" + whole.substring(i * 8, i * 8 + 8), 2);
        }
        return array;
    }

    private String strictly(Charset charset, byte[] array) {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(array)).toString();
        } catch (CharacterCodingException e) {
            throw CoppiceException.invalidQuery("The value is not valid " + this);
        }
    }
}
