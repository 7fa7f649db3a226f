package dev.coppice.server;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.coppice.access.Accounts;
import dev.coppice.api.ApiErrors;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other sites' pages out. A request from a foreign {@code Origin} is refused. So, while there are no accounts, is
 * one for a foreign {@code Host}: that is a page whose own name has been pointed at this machine.
 */
final class SameOriginFilter extends OncePerRequestFilter {
    private final Accounts accounts;

    SameOriginFilter(Accounts accounts) {
        this.accounts = accounts;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String host = Objects.requireNonNullElse(request.getHeader("Host"), "");
        String origin = request.getHeader("Origin");
        if (!accounts.enabled() && !isLoopback(host)) {
            refuse(response, "Without accounts, Coppice answers only to localhost and loopback addresses.");
        } else if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)) {
            refuse(response, "Coppice does not take requests from other sites' pages.");
        } else {
            chain.doFilter(request, response);
        }
    }

    private static boolean isLoopback(String header) {
        try {
            String host = HostAndPort.fromString(header).getHost();
            return host.equalsIgnoreCase("localhost")
                    || InetAddresses.forString(host).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }

    private static void refuse(HttpServletResponse response, String cause) throws IOException {
        ApiErrors.send(new CoppiceException(Reason.ACCESS_DENIED, "Access Denied: " + cause), response);
    }
}
