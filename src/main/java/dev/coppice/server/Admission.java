package dev.coppice.server;

import dev.coppice.api.AdmittedBody;
import dev.coppice.api.ApiErrors;
import dev.coppice.api.RequestDecodingFilter;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/** Large requests take turns in the heap. Small ones never wait. */
@Configuration(proxyBeanMethods = false)
class Admission {
    private static final int SMALL_FORM_BYTES = 128 << 10;

    /** It comes last, and so sees a body as it is after gunzipping. An upload admits its own JSON. */
    @Bean
    FilterRegistrationBean<Filter> bodies(DataDirectory directory) {
        return new FilterRegistrationBean<>((request, response, chain) ->
                admitBody((HttpServletRequest) request, (HttpServletResponse) response, chain, directory));
    }

    /** It comes before Spring Security, which reads forms. */
    @Bean
    FilterRegistrationBean<Filter> forms(DataDirectory directory, TomcatServerProperties limits) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) ->
                admitForm((HttpServletRequest) request, (HttpServletResponse) response, chain, directory, limits));
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
        return registration;
    }

    private static void admitBody(
            HttpServletRequest request, HttpServletResponse response, FilterChain chain, DataDirectory directory)
            throws IOException, ServletException {
        // Tomcat would match a URL pattern against the path as it was sent, which may lack the prefix.
        if (!request.getServletPath().startsWith("/bigquery/")) {
            chain.doFilter(request, response);
            return;
        }
        try (AdmittedBody body = AdmittedBody.ofJson(directory)) {
            chain.doFilter(new AdmittedRequest(request, body), leavingRoom(response, body));
        }
    }

    private static void admitForm(
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain,
            DataDirectory directory,
            TomcatServerProperties limits)
            throws IOException, ServletException {
        if (!mayBeLargeForm(request)) {
            chain.doFilter(request, response);
            return;
        }
        try (AdmittedBody body = AdmittedBody.ofForm(directory)) {
            AdmittedForm form;
            try {
                form = new AdmittedForm(request, body, limits);
            } catch (CoppiceException refused) {
                ApiErrors.send(refused, response);
                return;
            }
            chain.doFilter(form, leavingRoom(response, body));
        }
    }

    /** Google's Java client sends a gzipped form for a POST with no body, and for a GET with a long URL. */
    private static boolean mayBeLargeForm(HttpServletRequest request) {
        return request.getMethod().equals("POST")
                && StringUtils.startsWithIgnoreCase(
                        request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE)
                && (request.getContentLengthLong() > SMALL_FORM_BYTES
                        || request.getHeader("Transfer-Encoding") != null
                        || RequestDecodingFilter.isGzipped(request));
    }

    /** The client may be slow to read the reply. */
    private static HttpServletResponse leavingRoom(HttpServletResponse response, AdmittedBody body) {
        return new HttpServletResponseWrapper(response) {
            @Override
            public ServletOutputStream getOutputStream() throws IOException {
                body.leaveRoom();
                return super.getOutputStream();
            }

            @Override
            public PrintWriter getWriter() throws IOException {
                body.leaveRoom();
                return super.getWriter();
            }
        };
    }
}
