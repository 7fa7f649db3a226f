package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.Gzip;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Undoes what Google's clients do to requests, which is to gzip them and send PATCH as POST, and bounds their size. */
@Component
@Order(0)
final class RequestDecodingFilter extends OncePerRequestFilter {
    /** After gunzipping. Uploads stream to disk, and are not bound by it. */
    static final long MAX_BODY_BYTES = 16L << 20;

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return !request.getServletPath().startsWith("/bigquery/") && !isUpload(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        chain.doFilter(new PlainRequest(request), response);
    }

    private static boolean isUpload(HttpServletRequest request) {
        return request.getServletPath().startsWith("/upload/");
    }

    private static final class PlainRequest extends HttpServletRequestWrapper {
        private final String method;
        private @Nullable ServletInputStream body;

        PlainRequest(HttpServletRequest request) {
            super(request);
            String override = request.getHeader("X-HTTP-Method-Override");
            this.method = override != null && request.getMethod().equals("POST")
                    ? override.toUpperCase(Locale.ROOT)
                    : request.getMethod();
        }

        @Override
        public String getMethod() {
            return method;
        }

        @Override
        public ServletInputStream getInputStream() throws IOException {
            if (body == null) {
                InputStream sent = super.getInputStream();
                body = new Bounded(
                        "gzip".equalsIgnoreCase(getHeader("Content-Encoding"))
                                ? Gzip.unzip(sent, problem -> CoppiceException.invalid("The request's body " + problem))
                                : sent,
                        isUpload(this) ? Long.MAX_VALUE : MAX_BODY_BYTES);
            }
            return body;
        }
    }

    private static final class Bounded extends ServletInputStream {
        private final InputStream source;
        private long left;
        private boolean finished;

        Bounded(InputStream source, long limit) {
            this.source = source;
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
                throw CoppiceException.invalid("Request payload size exceeds the limit: " + MAX_BODY_BYTES + " bytes.");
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
}
