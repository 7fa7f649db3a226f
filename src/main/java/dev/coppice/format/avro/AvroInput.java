package dev.coppice.format.avro;

import dev.coppice.common.ByteSizes;
import dev.coppice.format.typed.BadFile;
import dev.coppice.vector.VectorBuilder;
import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** The bytes of one block. It checks each length and count, and weighs what they become in memory. */
final class AvroInput {
    private static final long MAX_ROW_BYTES = 100 << 20;

    final BinaryDecoder decoder;

    private final byte[] bytes;
    private final Runnable makeRoom;
    private long weight;

    /** @param makeRoom is run before a row grows large */
    AvroInput(byte[] bytes, Runnable makeRoom) {
        this.makeRoom = makeRoom;
        this.bytes = bytes;
        this.decoder = DecoderFactory.get().binaryDecoder(bytes, null);
    }

    int remaining() throws IOException {
        return decoder.inputStream().available();
    }

    /** Gives a row the next so many bytes. */
    void copy(long length, VectorBuilder to, int row) throws IOException {
        int start = bytes.length - remaining();
        skip(length);
        weigh(length);
        to.setBytes(row, bytes, start, (int) length);
    }

    void skip(long length) throws IOException {
        int left = remaining();
        if (length < 0 || length > left) {
            throw BadFile.damaged("a value declares " + length + " bytes, and its block has " + left + " left");
        }
        decoder.skipFixed((int) length);
    }

    /** Which of a union's branches, or of an enum's symbols. */
    int choice(int choices) throws IOException {
        int choice = decoder.readInt();
        if (choice < 0 || choice >= choices) {
            throw BadFile.damaged("a union or an enum of " + choices + " has the value " + choice);
        }
        return choice;
    }

    /** How many items of an array or a map come next, or 0 after the last. */
    long count(AvroValue item) throws IOException {
        long count = decoder.readLong();
        if (count < 0) {
            count = -count;
            // Their size in bytes follows.
            decoder.readLong();
        }
        if (count < 0 || (count > remaining() && item.takesBytes())) {
            throw BadFile.damaged("an array or a map declares " + count + " items, more than its block can hold");
        }
        weigh(count * item.weight());
        return count;
    }

    void weigh(long more) {
        weight += more;
        if (weight > MAX_ROW_BYTES) {
            throw new BadFile("has a row that is larger than the limit of " + ByteSizes.format(MAX_ROW_BYTES) + ".");
        }
        if (weight > AvroBlocks.SMALL_BYTES) {
            makeRoom.run();
        }
    }

    /** Returns what the row weighed. */
    long endRow() {
        long row = weight;
        weight = 0;
        return row;
    }
}
