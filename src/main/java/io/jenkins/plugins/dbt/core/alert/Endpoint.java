package io.jenkins.plugins.dbt.core.alert;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** An HTTP address that takes JSON. The address is a secret, so no part of it shows in an error. */
public final class Endpoint {
    private static final int MOST_ERROR_CHARS = 300;

    /** Shorter parts of an address are words such as "hooks", and masking those would garble an error. */
    private static final int LEAST_SECRET_CHARS = 8;

    private final URI uri;

    private Endpoint(URI uri) {
        this.uri = uri;
    }

    /** Empty unless the text is an http or https URL. */
    public static Optional<Endpoint> parse(String address) {
        try {
            return Optional.of(new URI(address.strip()))
                    .filter(uri -> uri.getHost() != null && uri.getUserInfo() == null && uri.getPort() <= 0xffff)
                    .filter(uri ->
                            "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
                    .map(Endpoint::new);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    public URI uri() {
        return uri;
    }

    /**
     * @param token a further secret that the JSON holds, or empty
     * @param timeout for the whole exchange
     */
    public void post(HttpClient.Builder client, String json, String token, Duration timeout)
            throws UndeliveredException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        Reply reply = new Reply();
        Future<HttpResponse<Void>> exchange = client.followRedirects(HttpClient.Redirect.NEVER)
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .sendAsync(request, reply);
        String problem = Texts.text("alert.delivery.noAnswer", Durations.format(timeout));
        try {
            // A proxy's refusal of a tunnel never reaches the handler.
            reply.setStatus(
                    exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode());
        } catch (ExecutionException e) {
            problem = describe(e.getCause(), token);
        } catch (TimeoutException e) {
            exchange.cancel(true);
        } catch (InterruptedException e) {
            exchange.cancel(true);
            throw e;
        }
        // Once there is a status it decides, even if the body never came to an end.
        if (!reply.hasStatus()) {
            throw UndeliveredException.forNow(problem);
        }
        reply.check(body -> publishable(body, token));
    }

    private String describe(Throwable failure, String token) {
        if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(UnresolvedAddressException.class::isInstance)) {
            return Texts.text("alert.delivery.unknownHost");
        }
        if (failure instanceof ConnectException || failure instanceof HttpTimeoutException) {
            return Texts.text("alert.delivery.noConnection");
        }
        return Texts.text(
                "alert.delivery.connectionFailed",
                publishable(Objects.toString(failure.getMessage(), failure.toString()), token));
    }

    /** Servers like to repeat the path in their errors. */
    private String publishable(String text, String token) {
        Stream<String> parts = Stream.of(uri.getRawPath(), uri.getPath(), uri.getRawQuery(), uri.getQuery())
                .filter(Objects::nonNull)
                .flatMap(part -> Stream.concat(Stream.of(part), Stream.of(part.split("[&=]"))))
                .flatMap(part -> Stream.concat(Stream.of(part), Stream.of(part.split("/"))))
                .filter(part -> part.length() >= LEAST_SECRET_CHARS);
        Masker masker = new Masker(Stream.concat(Stream.of(uri.toString(), uri.getHost(), token), parts)
                .toList());
        return SafeText.line(masker.mask(text), MOST_ERROR_CHARS);
    }
}
