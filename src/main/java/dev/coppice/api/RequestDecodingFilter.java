package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.Gzip;
import jakarta.servlet.FilterChain;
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
public final class RequestDecodingFilter extends OncePerRequestFilter {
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

    public static boolean isGzipped(HttpServletRequest request) {
        return "gzip".equalsIgnoreCase(request.getHeader("Content-Encoding"));
    }

    /** Of any length, so the caller must bound it. */
    public static InputStream plainBody(HttpServletRequest request) throws IOException {
        InputStream sent = request.getInputStream();
        return isGzipped(request)
                ? Gzip.unzip(sent, problem -> CoppiceException.invalid("The request's body " + problem))
                : sent;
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
                body = new BodyStream(
                        plainBody((HttpServletRequest) getRequest()), isUpload(this) ? Long.MAX_VALUE : MAX_BODY_BYTES);
            }
            return body;
        }
    }
}
