package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.Bytes;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;

/** Bits of integers and of bytes. Shifts fill with zeros, and drop what falls off the end. */
final class BitFunctions extends Family {

    BitFunctions() {
        super("Bits");
    }

    @Override
    protected void declare() {
        bitwise(Operator.BIT_AND, "&", "$1 & $2", (left, right) -> left & right);
        bitwise(Operator.BIT_OR, "|", "$1 | $2", (left, right) -> left | right);
        bitwise(Operator.BIT_XOR, "^", "xor($1, $2)", (left, right) -> left ^ right);
        operator(
                Operator.BIT_NOT,
                "~",
                takes(INT64).returns(INT64).portable("~ $1"),
                takes(BYTES).returns(BYTES).java(bytes -> combine(bytes, bytes, (each, same) -> ~each)));
        operator(
                Operator.SHIFT_LEFT,
                "<<",
                takes(INT64, INT64)
                        .returns(INT64)
                        .sql(
                                "CASE WHEN $2 BETWEEN 0 AND 62 AND $1 >> (62 - ($2 & 63)) = 0 THEN $1 << $2 ELSE $java END")
                        .java((value, bits) -> distance(bits) >= Long.SIZE ? 0 : value << bits),
                takes(BYTES, INT64).returns(BYTES).java((bytes, bits) -> shift(bytes, distance(bits))));
        operator(
                Operator.SHIFT_RIGHT,
                ">>",
                takes(INT64, INT64)
                        .returns(INT64)
                        .sql("CASE WHEN $1 < 0 OR $2 < 0 THEN $java ELSE $1 >> $2 END")
                        .java((value, bits) -> distance(bits) >= Long.SIZE ? 0 : value >>> bits),
                takes(BYTES, INT64).returns(BYTES).java((bytes, bits) -> shift(bytes, -distance(bits))));
        scalar(
                "BIT_COUNT",
                takes(INT64).returns(INT64).portable("bit_count($1)"),
                takes(BYTES)
                        .returns(INT64)
                        .java(bytes -> BitSet.valueOf(bytes.array()).cardinality()));
    }

    private void bitwise(Operator operator, String symbol, String sql, IntBinaryOperator operation) {
        operator(
                operator,
                symbol,
                takes(INT64, INT64).returns(INT64).sql(sql).spark("$1 " + symbol + " $2"),
                takes(BYTES, BYTES).returns(BYTES).java((left, right) -> combine(left, right, operation)));
    }

    private static Bytes combine(Bytes left, Bytes right, IntBinaryOperator operation) {
        if (left.length() != right.length()) {
            throw CoppiceException.invalidQuery(
                    "Bitwise binary operator for BYTES requires equal length of the inputs. Got "
                            + left.length() + " bytes on the left hand side and " + right.length()
                            + " bytes on the right hand side.");
        }
        byte[] result = new byte[left.length()];
        for (int i = 0; i < result.length; i++) {
            result[i] = (byte) operation.applyAsInt(left.array()[i], right.array()[i]);
        }
        return new Bytes(result);
    }

    private static int distance(long bits) {
        if (bits < 0) {
            throw CoppiceException.invalidQuery("Bitwise shift by negative offset.");
        }
        return (int) Math.min(bits, Integer.MAX_VALUE);
    }

    private static Bytes shift(Bytes bytes, int leftwards) {
        byte[] result = new byte[bytes.length()];
        int whole = Math.floorDiv(leftwards, Byte.SIZE);
        int rest = Math.floorMod(leftwards, Byte.SIZE);
        for (int i = 0; i < result.length; i++) {
            int pair = byteAt(bytes, i + whole) << Byte.SIZE | byteAt(bytes, i + whole + 1);
            result[i] = (byte) (pair >> (Byte.SIZE - rest));
        }
        return new Bytes(result);
    }

    private static int byteAt(Bytes bytes, int index) {
        return index >= 0 && index < bytes.length() ? Byte.toUnsignedInt(bytes.array()[index]) : 0;
    }
}
