package dev.coppice.engine.duckdb.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Converts decimals to and from the bytes of DuckDB's DECIMAL(38, 9) and BIGNUM. */
public final class DecimalBytes {
    /** A BIGNUM is a sign bit, a 23-bit length and a magnitude. Every bit of a negative one is flipped. */
    private static final int BIGNUM_HEADER = 3;

    private DecimalBytes() {}

    public static BigInteger unscaled(Object decimal, int scale) {
        return ((BigDecimal) decimal).setScale(scale, RoundingMode.HALF_UP).unscaledValue();
    }

    static void writeNumeric(ByteBuffer data, int position, Object value) {
        BigInteger unscaled = unscaled(value, DuckDbTypes.NUMERIC_SCALE);
        data.putLong(position, unscaled.longValue());
        data.putLong(position + Long.BYTES, unscaled.shiftRight(Long.SIZE).longValue());
    }

    static BigDecimal readBigNumeric(byte[] bignum) {
        boolean negative = bignum[0] >= 0;
        byte[] magnitude = Arrays.copyOfRange(bignum, BIGNUM_HEADER, bignum.length);
        BigInteger unscaled = negative ? new BigInteger(-1, flip(magnitude)) : new BigInteger(1, magnitude);
        return new BigDecimal(unscaled, DuckDbTypes.BIGNUMERIC_SCALE);
    }

    static byte[] writeBigNumeric(Object value) {
        BigInteger unscaled = unscaled(value, DuckDbTypes.BIGNUMERIC_SCALE);
        byte[] magnitude = unscaled.abs().toByteArray();
        int signByte = magnitude.length > 1 && magnitude[0] == 0 ? 1 : 0;
        int length = magnitude.length - signByte;
        byte[] bignum = ByteBuffer.allocate(BIGNUM_HEADER + length)
                .put((byte) 0x80)
                .putShort((short) length)
                .put(magnitude, signByte, length)
                .array();
        return unscaled.signum() < 0 ? flip(bignum) : bignum;
    }

    private static byte[] flip(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return bytes;
    }
}
