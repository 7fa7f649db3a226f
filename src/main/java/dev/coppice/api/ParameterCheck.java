package dev.coppice.api;

import dev.coppice.metadata.RequestFields;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.stream.Stream;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses the query parameters that a method would otherwise ignore. */
@Configuration(proxyBeanMethods = false)
class ParameterCheck implements WebMvcConfigurer, HandlerInterceptor {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/bigquery/**", "/upload/**");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        String route = String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
        String verb = route.startsWith("/upload/") ? "POST" : request.getMethod();
        for (ApiMethod method : ApiMethod.ALL) {
            if (method.verb().equals(verb) && route.endsWith(ApiMethod.PREFIX + method.path())) {
                request.getParameterMap()
                        .forEach((name, values) -> Stream.of(values)
                                .forEach(value -> RequestFields.checkParameter(method.id(), name, value)));
            }
        }
        return true;
    }
}
