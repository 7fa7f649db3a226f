package dev.coppice.server;

import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Leads a browser to the sign-in page and back. The way back is in that page's address and not in the session, so each
 * tab has its own, and it outlasts a restart.
 */
final class SignIn {
    static final String PAGE = "/signin";

    private static final String NEXT = "next";

    /**
     * Browsers take two slashes, or a slash and a backslash, for the start of another site's address. It must also fit
     * in a header once it is encoded again.
     */
    private static final Pattern OWN_PAGE = Pattern.compile("/[a-z][!-~]{0,2000}");

    private SignIn() {}

    static void ask(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String mode = request.getHeader("Sec-Fetch-Mode");
        if (request.getHeader("HX-Request") != null || (mode != null && !mode.equals("navigate"))) {
            refuseScript(response);
            return;
        }
        String query = request.getQueryString();
        String wanted = request.getRequestURI() + (query == null ? "" : "?" + query);
        response.sendRedirect(leadingTo(request.getMethod().equals("GET") ? wanted : null, PAGE));
    }

    /** It reloads the whole page, rather than put the form inside it. */
    static void refuseScript(HttpServletResponse response) {
        response.setHeader("HX-Refresh", "true");
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
    }

    /** @param cause a parameter that the page has words for */
    static void askAgain(String cause, HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.sendRedirect(leadingTo(request.getParameter(NEXT), PAGE + "?" + cause));
    }

    /** A form that asks for what its browser already has, as the second half of a double click does, has only to go on. */
    static void expired(@Nullable User signedIn, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (signedIn != null && signedIn.name().equalsIgnoreCase(request.getParameter("username"))) {
            letIn(request, response);
        } else {
            askAgain("expired", request, response);
        }
    }

    static void letIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.sendRedirect(ownPage(request.getParameter(NEXT)).orElse("/"));
    }

    private static String leadingTo(@Nullable String next, String url) {
        return ownPage(next).map(page -> Links.with(url, NEXT, page)).orElse(url);
    }

    private static Optional<String> ownPage(@Nullable String url) {
        return Optional.ofNullable(url).filter(OWN_PAGE.asMatchPredicate());
    }
}
