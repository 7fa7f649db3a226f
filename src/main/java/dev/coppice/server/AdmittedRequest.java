package dev.coppice.server;

import dev.coppice.api.AdmittedBody;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A request whose JSON can be read once there is room for it in the heap. */
final class AdmittedRequest extends HttpServletRequestWrapper {
    private final AdmittedBody admitted;
    private @Nullable Body body;

    AdmittedRequest(HttpServletRequest request, AdmittedBody admitted) {
        super(request);
        this.admitted = admitted;
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        if (body == null) {
            body = new Body(admitted.receive(super.getInputStream()));
        }
        return body;
    }

    private static final class Body extends ServletInputStream {
        private final InputStream source;
        private boolean finished;

        Body(InputStream source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            int next = source.read();
            finished = next < 0;
            return next;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = source.read(buffer, offset, length);
            finished = count < 0;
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
}
