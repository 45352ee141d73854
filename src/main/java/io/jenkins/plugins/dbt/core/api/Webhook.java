package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.event.Allowance;
import io.jenkins.plugins.dbt.core.event.Proof;
import io.jenkins.plugins.dbt.core.ledger.LedgerException;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the requests of loaders, which come without a Jenkins user. Any thread may call. */
public final class Webhook {
    /** Below the root of Jenkins. The full name of a project follows it. */
    public static final String PATH = "dbt-webhook";

    private static final Logger LOGGER = Logger.getLogger(Webhook.class.getName());
    private static final int MOST_BODY_BYTES = 1 << 20;
    private static final int EVENTS_PER_SECOND = 150;

    private static final Pattern TOKEN = Pattern.compile("(?:^|&)token=([^&]+)");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");

    /**
     * A request to the endpoint of a project.
     *
     * @param project its full name
     * @param query as it stands in the address, or null
     * @param headers gives null for one that is absent
     * @param length of the body, or -1 if the request does not say
     */
    public record Request(
            String method,
            String project,
            @CheckForNull String query,
            UnaryOperator<String> headers,
            long length,
            InputStream body) {}

    private final Engine engine;
    private final WebhookGate gate;

    /** By the id of a project. Only a request that knows the secret draws on it, so no stranger can use it up. */
    private final Map<Long, Allowance> allowances = new ConcurrentHashMap<>();

    /** @param secrets gives a project's secret, if it has one that is not empty */
    public Webhook(Engine engine, Function<ProjectEntry, Optional<String>> secrets) {
        this.engine = engine;
        gate = new WebhookGate(engine, secrets);
    }

    static String pathOf(ProjectEntry project) {
        return PATH + "/"
                + URLEncoder.encode(project.name(), StandardCharsets.UTF_8)
                        .replace("+", "%20")
                        .replace("%2F", "/");
    }

    public ApiResponse handle(Request request) throws IOException {
        try {
            return answer(request);
        } catch (BadInputException e) {
            return ApiResponse.error(400, e.getMessage());
        } catch (LedgerException e) {
            LOGGER.log(Level.WARNING, "An event cannot be stored in the dbt ledger", e);
            return ApiResponse.error(503, Texts.text("api.webhook.notStored"));
        }
    }

    private ApiResponse answer(Request request) throws IOException {
        if (!request.method().equals("POST")) {
            return refusal(405, Texts.text("api.webhook.onlyPost"), "Allow", "POST");
        }
        if (request.length() > MOST_BODY_BYTES) {
            return tooLarge();
        }
        Proof proof = proof(request);
        if (proof.isAbsent()
                || proof.signature() == null
                        && gate.admit(request.project(), proof, new byte[0]).isEmpty()) {
            return stranger();
        }
        byte[] body = request.body().readNBytes(MOST_BODY_BYTES + 1);
        if (body.length > MOST_BODY_BYTES) {
            return tooLarge();
        }
        ProjectEntry project = gate.admit(request.project(), proof, body).orElse(null);
        if (project == null) {
            return stranger();
        }
        if (!allowances
                .computeIfAbsent(project.id(), id -> new Allowance(EVENTS_PER_SECOND))
                .take(engine.clock().instant())) {
            return tooMany(Texts.text("api.webhook.tooOften", EVENTS_PER_SECOND));
        }
        return ApiResponse.json(200, engine.events().receive(project, WebhookBody.read(body), job -> true), Map.of());
    }

    private static Proof proof(Request request) {
        Matcher inAddress = TOKEN.matcher(Objects.requireNonNullElse(request.query(), ""));
        Matcher inHeader =
                BEARER.matcher(Objects.requireNonNullElse(request.headers().apply("Authorization"), ""));
        List<String> tokens = new ArrayList<>();
        if (inAddress.find()) {
            tokens.add(decode(inAddress.group(1)));
        }
        if (inHeader.matches()) {
            tokens.add(inHeader.group(1));
        }
        return new Proof(request.headers().apply("X-Fivetran-Signature-256"), tokens);
    }

    /** A plus stays one, as secrets in Base64 are pasted into addresses as they are. */
    private static String decode(String token) {
        try {
            return URLDecoder.decode(token.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(Texts.text("api.webhook.badTokenEncoding"));
        }
    }

    /** Does not tell whether the project exists. */
    private ApiResponse stranger() {
        return !gate.countRefusal()
                ? refusal(401, Texts.text("api.webhook.stranger"), "WWW-Authenticate", "Bearer")
                : tooMany(Texts.text("api.webhook.tooManyStrangers"));
    }

    private static ApiResponse tooLarge() {
        return ApiResponse.error(413, Texts.text("api.webhook.tooLarge"));
    }

    private static ApiResponse tooMany(String message) {
        return refusal(429, message, "Retry-After", "1");
    }

    private static ApiResponse refusal(int status, String message, String header, String value) {
        return ApiResponse.json(status, Map.of("error", message), Map.of(header, value));
    }
}
