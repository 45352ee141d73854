package io.jenkins.plugins.dbt.preview;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.api.Api;
import io.jenkins.plugins.dbt.core.api.ApiRequest;
import io.jenkins.plugins.dbt.core.api.ApiResponse;
import io.jenkins.plugins.dbt.core.api.PageText;
import io.jenkins.plugins.dbt.core.api.Viewer;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.engine.Ticker;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobDefinition;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the pages and the API on loopback, under {@code /jenkins}, to anybody and with every permission. */
public final class PreviewHost implements AutoCloseable {
    private static final Pattern RUN_PAGE = Pattern.compile("/jenkins/dbt/runs/(\\d+)/?");
    private static final Pattern BUNDLE = Pattern.compile("/jenkins/bundles/([\\w-]+\\.(js|css))");
    private static final String API = "/jenkins/dbt/v1/";
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>dbt Runs</title>
            <link rel="stylesheet" href="/jenkins/preview.css"><link rel="stylesheet" href="/jenkins/bundles/dbt.css"></head>
            <body><main id="main-panel"><div id="dbt-%1$s" data-root="/jenkins" data-run="%2$s" data-messages="%3$s"></div></main>
            <script type="module" src="/jenkins/bundles/%1$s.js"></script></body>
            </html>
            """;
    private static final Viewer ANYBODY = new Viewer() {
        @Override
        public String name() {
            return "anonymous";
        }

        @Override
        public boolean may(Right right, JobEntry job) {
            return true;
        }
    };

    private final Ticker ticker = new Ticker(Clock.systemUTC());
    private final LocalBuilds builds;
    private final Engine engine;
    private final Api api;
    private final HttpServer server;

    /**
     * @param home keeps the ledger and the logs
     * @param project the folder in which dbt runs
     * @param port 0 for any that is free
     */
    public PreviewHost(Path home, Path project, int port) throws IOException {
        builds = new LocalBuilds(home, project, this::engine);
        engine = new Engine(Ledger.open(home), builds, Clock.systemUTC(), ticker);
        api = new Api(engine);
        for (Run run : engine.ledger().find().handedOrRunning()) {
            engine.lifecycle().lostInQueue(run.id());
            engine.lifecycle().finish(run.id(), BuildEnd.LOST);
        }
        ticker.start(engine::tick);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                send(exchange, answer(exchange));
            }
        });
        server.start();
    }

    /** Arguments: the port, the home folder, and the folder of a dbt project that may be written to. */
    public static void main(String[] arguments) throws IOException {
        Path home = Path.of(arguments[1]).toAbsolutePath();
        PreviewHost host =
                new PreviewHost(home, Path.of(arguments[2]).toAbsolutePath(), Integer.parseInt(arguments[0]));
        Runtime.getRuntime().addShutdownHook(new Thread(host::close));
        host.addJob("shop-every-minute", "* * * * *", "dbt build");
        host.addJob("shop-freshness", "*/15 * * * *", "dbt source freshness");
        System.out.println("The preview host is at " + host.root() + "dbt/");
    }

    /** @param cron null for no schedule */
    public void addJob(String name, @CheckForNull String cron, String commands) {
        Schedule schedule = cron == null ? null : new Schedule(cron, "UTC", CatchUp.ALL, Overlap.QUEUE);
        Plan plan = new Plan(commands, Options.NONE, false);
        engine.jobs().define(new JobDefinition(name, name, schedule, plan, Duration.ofHours(6), false));
    }

    /** With a slash at its end. */
    public String root() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/jenkins/";
    }

    private Engine engine() {
        return engine;
    }

    private ApiResponse answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        Matcher run = RUN_PAGE.matcher(path);
        Matcher bundle = BUNDLE.matcher(path);
        if (path.startsWith(API)) {
            ApiRequest request = new ApiRequest(
                    exchange.getRequestMethod(),
                    path.substring(API.length()),
                    exchange.getRequestURI().getRawQuery(),
                    exchange.getRequestBody(),
                    exchange.getRequestHeaders().getFirst("If-None-Match"));
            return api.handle(request, ANYBODY, builds);
        } else if (bundle.matches()) {
            return file(
                    bundle.group(2).equals("js") ? "text/javascript" : "text/css",
                    "src/main/webapp/bundles/" + bundle.group(1));
        } else if (path.equals("/jenkins/preview.css")) {
            return file("text/css", "src/test/resources/preview/preview.css");
        } else if (path.equals("/jenkins/dbt/jobs")) {
            return page("jobs", "");
        } else if (run.matches()) {
            return page("run", run.group(1));
        }
        return path.matches("/jenkins(/dbt)?/?") ? page("runs", "") : ApiResponse.error(404, "There is no such page.");
    }

    private static ApiResponse page(String name, String run) {
        String messages = PageText.json(Locale.ENGLISH).replace("&", "&amp;").replace("\"", "&quot;");
        byte[] html = PAGE.formatted(name, run, messages).getBytes(StandardCharsets.UTF_8);
        return new ApiResponse(200, Map.of("Content-Type", "text/html"), out -> out.write(html));
    }

    private static ApiResponse file(String type, String path) {
        return new ApiResponse(200, Map.of("Content-Type", type), out -> Files.copy(Path.of(path), out));
    }

    private static void send(HttpExchange exchange, ApiResponse response) throws IOException {
        response.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(response.status(), response.status() == 304 ? -1 : 0);
        response.body().writeTo(exchange.getResponseBody());
    }

    @Override
    public void close() {
        server.stop(0);
        ticker.close();
        builds.close();
        engine.ledger().close();
    }
}
