package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Gives a stream to the servlet API as a request's body, and refuses one that is longer than a limit. */
public final class BodyStream extends ServletInputStream {
    private final InputStream source;
    private final long limit;
    private long left;
    private boolean finished;

    public BodyStream(InputStream source) {
        this(source, Long.MAX_VALUE);
    }

    BodyStream(InputStream source, long limit) {
        this.source = source;
        this.limit = limit;
        this.left = limit;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        finished = count < 0;
        left -= Math.max(count, 0);
        if (left < 0) {
            throw CoppiceException.invalid("Request payload size exceeds the limit: " + limit + " bytes.");
        }
        return count;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The API reads requests by blocking");
    }
}
