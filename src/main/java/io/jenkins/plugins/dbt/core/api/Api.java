package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.ledger.LedgerException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Routes a request to its resource, and turns what that gives or throws into an answer. */
public final class Api {
    private static final Logger LOGGER = Logger.getLogger(Api.class.getName());

    /** An ETag also expires with time, since runs drop out of a range and reasons for waiting change by themselves. */
    private static final long ETAG_SECONDS = 10;

    static final List<Route> ROUTES = Stream.of(
                    RunListResource.ROUTES,
                    MemoryResource.ROUTES,
                    RunResource.ROUTES,
                    NodesResource.ROUTES,
                    LineageResource.ROUTES,
                    LineageNodeResource.ROUTES,
                    LogResource.ROUTES,
                    ActionsResource.ROUTES,
                    BackfillsResource.ROUTES,
                    ProjectsResource.ROUTES,
                    DashboardResource.ROUTES,
                    TransformationsResource.ROUTES,
                    JobsResource.ROUTES,
                    ConnectorsResource.ROUTES,
                    SqlResource.ROUTES,
                    DeploymentResource.ROUTES)
            .flatMap(List::stream)
            .toList();

    private final Engine engine;

    /** Keeps an ETag from before a restart from matching, as the ledger's revision starts anew. */
    private final UUID instance = UUID.randomUUID();

    public Api(Engine engine) {
        this.engine = engine;
    }

    public ApiResponse handle(ApiRequest request, Viewer viewer, Site site) throws IOException {
        try {
            return route(request, viewer, site);
        } catch (BadInputException e) {
            return ApiResponse.error(400, e.getMessage());
        } catch (RefusedException e) {
            return ApiResponse.error(409, e.getMessage());
        } catch (ApiException e) {
            return ApiResponse.error(e.status(), e.getMessage());
        } catch (LedgerException e) {
            LOGGER.log(Level.WARNING, "The dbt ledger failed", e);
            return ApiResponse.error(503, Texts.text("api.ledgerUnusable"));
        }
    }

    private ApiResponse route(ApiRequest request, Viewer viewer, Site site) throws IOException {
        String path = request.path().replaceAll("^/|/$", "");
        List<String> methods = new ArrayList<>();
        for (Route route : ROUTES) {
            Matcher match = route.path().matcher(path);
            if (match.matches()) {
                if (route.method().equals(request.method())) {
                    return answer(route, new Call(engine, site, viewer, request, match.toMatchResult()));
                }
                methods.add(route.method());
            }
        }
        throw methods.isEmpty()
                ? new ApiException(404, Texts.text("api.notFound.resource", path))
                : new ApiException(405, wrongMethod(path, methods));
    }

    private static String wrongMethod(String path, List<String> allowed) {
        return allowed.size() == 1
                ? Texts.text("api.request.onlyMethod", path, allowed.get(0))
                : Texts.text("api.request.onlyMethods", path, allowed.get(0), allowed.get(1));
    }

    private ApiResponse answer(Route route, Call call) throws IOException {
        Map<String, String> headers = route.followsLedger() ? Map.of("ETag", etag(call)) : Map.of();
        // A proxy that compresses marks the tag as weak, and a client may send several.
        String known = Objects.toString(call.request().ifNoneMatch(), "");
        if (route.followsLedger() && known.contains(headers.get("ETag"))) {
            return new ApiResponse(304, headers, out -> {});
        }
        Object value = route.resource().answer(call);
        return value instanceof ApiResponse response ? response : ApiResponse.json(200, value, headers);
    }

    private String etag(Call call) {
        int subject = Objects.hash(
                instance, call.person(), call.request().path(), call.request().query());
        return "\"%x-%x-%x\""
                .formatted(subject, engine.ledger().revision(), call.now().getEpochSecond() / ETAG_SECONDS);
    }
}
