package dev.coppice.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.PathContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Puts {@code /bigquery/v2} into the path of an API request that lacks it, before any guard or limit sees the request.
 * The console's pages are under {@code /projects} too, so a browser's request is left as it is.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class PrefixFilter extends OncePerRequestFilter {
    private static final String UPLOAD = "/upload/";
    private static final List<PathPattern> PATHS = ApiMethod.ALL.stream()
            .map(method -> "/" + method.path())
            .distinct()
            .map(PathPatternParser.defaultInstance::parse)
            .toList();

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String path = request.getRequestURI();
        if (path.startsWith(UPLOAD + "projects/")) {
            chain.doFilter(new Prefixed(request, UPLOAD), response);
        } else if ((path.equals("/projects") || path.startsWith("/projects/")) && isForApi(request)) {
            chain.doFilter(new Prefixed(request, "/"), response);
        } else {
            chain.doFilter(request, response);
        }
    }

    private static boolean isForApi(HttpServletRequest request) {
        if (request.getHeader("X-Goog-Api-Client") != null) {
            return true;
        }
        boolean fromBrowser = request.getHeader("HX-Request") != null
                || request.getHeader("Sec-Fetch-Site") != null
                || header(request, HttpHeaders.ACCEPT).contains(MediaType.TEXT_HTML_VALUE)
                || header(request, HttpHeaders.COOKIE).contains("COPPICE_");
        // The servlet path is decoded already, and parsing decodes.
        PathContainer path = PathContainer.parsePath(request.getServletPath().replace("%", "%25"));
        return !fromBrowser && PATHS.stream().anyMatch(pattern -> pattern.matches(path));
    }

    private static String header(HttpServletRequest request, String name) {
        return Objects.requireNonNullElse(request.getHeader(name), "");
    }

    private static final class Prefixed extends HttpServletRequestWrapper {
        private final String start;

        /** @param start the part of the path that the prefix follows */
        Prefixed(HttpServletRequest request, String start) {
            super(request);
            this.start = start;
        }

        private String prefixed(String path) {
            return path.startsWith(start) ? start + ApiMethod.PREFIX + path.substring(start.length()) : path;
        }

        @Override
        public String getRequestURI() {
            return prefixed(super.getRequestURI());
        }

        @Override
        public String getServletPath() {
            return prefixed(super.getServletPath());
        }

        @Override
        public StringBuffer getRequestURL() {
            StringBuffer url = super.getRequestURL();
            return url.replace(url.length() - super.getRequestURI().length(), url.length(), getRequestURI());
        }
    }
}
