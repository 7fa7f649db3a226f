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
import java.util.regex.Pattern;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other sites' pages out. A request from a foreign {@code Origin} is refused. So, while there are no accounts, is
 * one for a foreign {@code Host}: that is a page whose own name has been pointed at this machine.
 */
final class SameOriginFilter extends OncePerRequestFilter {
    /** One word, or a name under a domain that nobody can register. */
    private static final Pattern PRIVATE_NAME =
            Pattern.compile("[^.]+|.+\\.(internal|local|localhost)", Pattern.CASE_INSENSITIVE);

    private final Accounts accounts;
    private final boolean openNetwork;

    /** @param openNetwork whether the names that containers have are not foreign */
    SameOriginFilter(Accounts accounts, boolean openNetwork) {
        this.openNetwork = openNetwork;
        this.accounts = accounts;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String host = Objects.requireNonNullElse(request.getHeader("Host"), "");
        String origin = request.getHeader("Origin");
        if (!accounts.enabled() && !isOwn(host)) {
            refuse(
                    response,
                    "Without accounts, Coppice answers only to "
                            + (openNetwork
                                    ? "addresses, names of one word, and names that end in .internal, .local or .localhost."
                                    : "localhost and loopback addresses."));
        } else if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)) {
            refuse(response, "Coppice does not take requests from other sites' pages.");
        } else {
            chain.doFilter(request, response);
        }
    }

    private boolean isOwn(String header) {
        try {
            String host = HostAndPort.fromString(header).getHost();
            if (openNetwork) {
                return InetAddresses.isInetAddress(host)
                        || PRIVATE_NAME.matcher(host).matches();
            }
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
