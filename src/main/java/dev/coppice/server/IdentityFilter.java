package dev.coppice.server;

import dev.coppice.access.Accounts;
import dev.coppice.metadata.User;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Settles, afresh for each request, which {@link User} makes it, so that a removed account or token stops at once. */
final class IdentityFilter extends OncePerRequestFilter {
    static final String ADMIN = "ADMIN";

    private final Accounts accounts;
    private final Function<HttpServletRequest, Optional<User>> identify;

    IdentityFilter(Accounts accounts, Function<HttpServletRequest, Optional<User>> identify) {
        this.accounts = accounts;
        this.identify = identify;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        SecurityContext context = SecurityContextHolder.createEmptyContext();
        (accounts.enabled() ? identify.apply(request) : Optional.of(User.ADMIN))
                .map(user -> UsernamePasswordAuthenticationToken.authenticated(
                        user, null, user.admin() ? AuthorityUtils.createAuthorityList(ADMIN) : List.of()))
                .ifPresent(context::setAuthentication);
        SecurityContextHolder.setContext(context);
        chain.doFilter(request, response);
    }

    /** An error page is rendered for the same user. */
    @Override
    protected boolean shouldNotFilterErrorDispatch() {
        return false;
    }
}
