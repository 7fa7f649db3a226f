package dev.coppice.server;

import dev.coppice.access.Account;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.api.ApiErrors;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.User;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** Who gets in. What each of them may then do is checked by the services, the same for the console and the API. */
@Configuration(proxyBeanMethods = false)
class Security {
    private static final String CONTENT_POLICY =
            "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

    private final boolean openNetwork;

    Security(Environment settings) {
        this.openNetwork =
                Binder.get(settings).bind("coppice.open-network", Boolean.class).orElse(false);
    }

    /** The API takes bearer tokens and never cookies, so it has no need of CSRF tokens. */
    @Bean
    @Order(1)
    SecurityFilterChain api(HttpSecurity http, Accounts accounts, ApiTokens tokens) {
        return http.securityMatcher(
                        "/bigquery/**", "/upload/**", "/$discovery/**", "/discovery/**", "/actuator/**", "/coppice/**")
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .addFilterBefore(new SameOriginFilter(accounts, openNetwork), CsrfFilter.class)
                .addFilterBefore(
                        new IdentityFilter(accounts, request -> tokens.bearerOf(request.getHeader("Authorization"))),
                        AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(
                        routes -> routes.requestMatchers("/actuator/health", "/$discovery/**", "/discovery/**")
                                .permitAll()
                                .requestMatchers("/actuator/**")
                                .hasAuthority(IdentityFilter.ADMIN)
                                .anyRequest()
                                .authenticated())
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, cause) -> ApiErrors.send(ApiTokens.missing(), response))
                        .accessDeniedHandler((request, response, cause) -> ApiErrors.send(
                                new CoppiceException(Reason.ACCESS_DENIED, "Access Denied: Only an admin may do this."),
                                response)))
                .build();
    }

    /** The CSRF token lives in a cookie, so that a page which was open during a restart still works. */
    @Bean
    @Order(2)
    SecurityFilterChain console(HttpSecurity http, Accounts accounts) {
        CookieCsrfTokenRepository csrfTokens = new CookieCsrfTokenRepository();
        csrfTokens.setCookieName("COPPICE_CSRF");
        csrfTokens.setCookieCustomizer(cookie -> cookie.sameSite("Lax"));
        return http.csrf(csrf -> csrf.csrfTokenRepository(csrfTokens))
                .requestCache(AbstractHttpConfigurer::disable)
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .addFilterBefore(new SameOriginFilter(accounts, openNetwork), CsrfFilter.class)
                .addFilterBefore(
                        new IdentityFilter(accounts, request -> signedIn(accounts)),
                        AnonymousAuthenticationFilter.class)
                .addFilterAfter(new SameUserFilter(), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(routes -> routes.dispatcherTypeMatchers(
                                DispatcherType.ERROR, DispatcherType.ASYNC)
                        .permitAll()
                        .requestMatchers(SignIn.PAGE, "/css/**", "/icons/**", "/js/**", "/webjars/**", "/favicon.*")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .formLogin(form -> form.loginPage(SignIn.PAGE)
                        .successHandler((request, response, who) -> SignIn.letIn(request, response))
                        .failureHandler((request, response, cause) -> SignIn.askAgain(
                                cause instanceof LockedException ? "wait" : "wrong", request, response)))
                .logout(logout -> logout.logoutUrl("/signout")
                        .logoutSuccessHandler(
                                (request, response, who) -> response.setHeader("HX-Redirect", SignIn.PAGE)))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, cause) -> SignIn.ask(request, response))
                        .accessDeniedHandler(
                                (request, response, cause) -> refuseCsrfToken(accounts, request, response)))
                .build();
    }

    /** Tomcat refuses malformed names of headers already, and Spring asks for some once for every route. */
    @Bean
    HttpFirewall firewall() {
        StrictHttpFirewall firewall = new StrictHttpFirewall();
        firewall.setAllowedHeaderNames(name -> true);
        return firewall;
    }

    /** Timing each of its filters would cost more than running them. */
    @Bean
    SecurityObservationSettings noObservations() {
        return SecurityObservationSettings.noObservations();
    }

    @Bean
    AuthenticationManager passwords(Accounts accounts) {
        return attempt -> {
            try {
                Account account = accounts.signIn(attempt.getName(), String.valueOf(attempt.getCredentials()))
                        .orElseThrow(() -> new BadCredentialsException("Wrong name or password"));
                return UsernamePasswordAuthenticationToken.authenticated(account, null, List.of());
            } catch (CoppiceException tooSoon) {
                throw new LockedException(tooSoon.getMessage());
            }
        };
    }

    /** A session lasts only as long as the password that opened it. */
    private static Optional<User> signedIn(Accounts accounts) {
        Authentication session = SecurityContextHolder.getContext().getAuthentication();
        if (session == null || !(session.getPrincipal() instanceof Account then)) {
            return Optional.empty();
        }
        return accounts.find(then.name())
                .filter(now -> now.passwordHash().equals(then.passwordHash()))
                .map(Account::user);
    }

    /** A page outlives its token where the browser has dropped its cookies, or has signed in or out since. */
    private static void refuseCsrfToken(Accounts accounts, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (request.getRequestURI().equals(SignIn.PAGE)) {
            SignIn.expired(signedIn(accounts).orElse(null), request, response);
        } else if (accounts.enabled() && signedIn(accounts).isEmpty()) {
            SignIn.ask(request, response);
        } else {
            response.sendError(HttpServletResponse.SC_FORBIDDEN);
        }
    }
}
