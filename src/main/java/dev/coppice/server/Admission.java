package dev.coppice.server;

import dev.coppice.api.ApiErrors;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.time.Duration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/** Large requests take turns in the heap. Small ones never wait. */
@Configuration(proxyBeanMethods = false)
class Admission {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final HeapShare BODIES = new HeapShare("large requests", 4, LONGEST_WAIT);
    private static final HeapShare FORMS = new HeapShare("large forms", 8, LONGEST_WAIT);

    private static final int SMALL_FORM_BYTES = 128 << 10;

    /** As bytes, as characters, as strings, and then in use. */
    private static final int COPIES_OF_FORM = 8;

    /** It comes last, and so sees a body as it is after gunzipping. */
    @Bean
    FilterRegistrationBean<Filter> bodies(DataDirectory directory) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) ->
                admitBody((HttpServletRequest) request, (HttpServletResponse) response, chain, directory));
        registration.addUrlPatterns("/bigquery/*", "/upload/*");
        return registration;
    }

    /** It comes before Spring Security, which reads forms. */
    @Bean
    FilterRegistrationBean<Filter> forms() {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) ->
                admitForm((HttpServletRequest) request, (HttpServletResponse) response, chain));
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
        return registration;
    }

    private static void admitBody(
            HttpServletRequest request, HttpServletResponse response, FilterChain chain, DataDirectory directory)
            throws IOException, ServletException {
        if (bringsFile(request)) {
            chain.doFilter(request, response);
            return;
        }
        try (AdmittedRequest admitted = new AdmittedRequest(request, BODIES, directory)) {
            chain.doFilter(admitted, new HttpServletResponseWrapper(response) {
                /** The client may be slow to read. */
                @Override
                public ServletOutputStream getOutputStream() throws IOException {
                    admitted.leaveRoom();
                    return super.getOutputStream();
                }
            });
        }
    }

    /** A file streams to the disk. */
    private static boolean bringsFile(HttpServletRequest request) {
        return request.getServletPath().startsWith("/upload/")
                && (request.getParameter("upload_id") != null
                        || !"resumable".equals(request.getParameter("uploadType")));
    }

    /** Tomcat reads a form itself, so the room is taken first. Forms have a share of their own, which slow ones may fill. */
    private static void admitForm(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        long bytes =
                request.getHeader("Transfer-Encoding") == null ? request.getContentLengthLong() : Integer.MAX_VALUE;
        boolean isLargeForm = bytes > SMALL_FORM_BYTES
                && StringUtils.startsWithIgnoreCase(
                        request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
        HeapShare.Room room;
        try {
            room = isLargeForm
                    ? FORMS.take(COPIES_OF_FORM * Math.min(bytes, Integer.MAX_VALUE), new Progress())
                    : HeapShare.Room.NONE;
        } catch (CoppiceException busy) {
            ApiErrors.send(busy, response);
            return;
        }
        try (room) {
            chain.doFilter(request, response);
        }
    }
}
