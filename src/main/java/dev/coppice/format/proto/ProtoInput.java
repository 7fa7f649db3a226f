package dev.coppice.format.proto;

import com.google.protobuf.CodedInputStream;
import dev.coppice.format.append.Allowance;
import java.io.IOException;

/** A message that is being read. A string is copied straight from {@code data}. */
record ProtoInput(CodedInputStream coded, byte[] data, int start, Allowance allowance) {
    ProtoInput(byte[] data, int start, int end, Allowance allowance) {
        this(CodedInputStream.newInstance(data, start, end - start), data, start, allowance);
    }

    /** Passes over a length and its bytes, and returns where those began. */
    int skipBytes() throws IOException {
        int length = coded.readRawVarint32();
        coded.skipRawBytes(length);
        allowance.spend(length);
        return position() - length;
    }

    int position() {
        return start + coded.getTotalBytesRead();
    }

    /** Stops at the end of the length that comes next. Returns the limit to pop afterwards. */
    int enter() throws IOException {
        return coded.pushLimit(coded.readRawVarint32());
    }
}
