package dev.coppice.server;

import dev.coppice.metadata.User;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps a window that shows one user from acting as another, who has since signed in to the same browser. */
final class SameUserFilter extends OncePerRequestFilter {
    /** In a request, whom the window shows. In a refusal, who is signed in. */
    private static final String HEADER = "Coppice-User";

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String shown = request.getHeader(HEADER);
        Authentication identity = SecurityContextHolder.getContext().getAuthentication();
        if (shown != null
                && identity != null
                && identity.getPrincipal() instanceof User user
                && !user.name().equals(shown)) {
            response.setHeader(HEADER, user.name());
            SignIn.refuseScript(response);
        } else {
            chain.doFilter(request, response);
        }
    }
}
