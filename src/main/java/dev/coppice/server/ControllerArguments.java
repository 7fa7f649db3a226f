package dev.coppice.server;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Visitor;
import dev.coppice.console.Visitors;
import dev.coppice.history.JobId;
import dev.coppice.metadata.User;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives controllers, by their parameters' types, whoever makes the request and the ids that its path spells. */
@Configuration(proxyBeanMethods = false)
class ControllerArguments implements WebMvcConfigurer, HandlerMethodArgumentResolver {
    private final Map<Class<?>, Function<HttpServletRequest, Object>> makers;

    ControllerArguments(Visitors visitors) {
        makers = Map.of(
                User.class, request -> user(),
                Visitor.class, visitors::of,
                ProjectId.class, ControllerArguments::project,
                DatasetId.class, ControllerArguments::dataset,
                TableId.class, request -> dataset(request).table(variable(request, "table")),
                RoutineId.class, request -> dataset(request).routine(variable(request, "routine")),
                JobId.class, request -> new JobId(project(request), variable(request, "job")));
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return makers.containsKey(parameter.getParameterType());
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        return Objects.requireNonNull(makers.get(parameter.getParameterType()))
                .apply(Objects.requireNonNull(request.getNativeRequest(HttpServletRequest.class)));
    }

    private static User user() {
        Authentication identity = SecurityContextHolder.getContext().getAuthentication();
        if (identity != null && identity.getPrincipal() instanceof User user) {
            return user;
        }
        throw new CoppiceException(Reason.UNAUTHENTICATED, "Sign in first");
    }

    private static ProjectId project(HttpServletRequest request) {
        return new ProjectId(variable(request, "project"));
    }

    private static DatasetId dataset(HttpServletRequest request) {
        return project(request).dataset(variable(request, "dataset"));
    }

    private static String variable(HttpServletRequest request, String name) {
        Map<?, ?> variables = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        return (String) Objects.requireNonNull(variables.get(name));
    }
}
