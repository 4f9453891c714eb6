package example;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Serves a function through AWS Lambda's runtime API, one event at a time. */
public final class Bootstrap {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String invocations =
      "http://" + System.getenv("AWS_LAMBDA_RUNTIME_API") + "/2018-06-01/runtime/invocation/";

  public static void main(String[] args) throws IOException, InterruptedException {
    var runtime = new Bootstrap();
    while (true) {
      runtime.serveNext();
    }
  }

  private void serveNext() throws IOException, InterruptedException {
    HttpResponse<String> event = send(request("next"));
    String id = event.headers().firstValue("Lambda-Runtime-Aws-Request-Id").orElseThrow();
    String result;
    try {
      result = Factors.handle(event.body());
    } catch (RuntimeException e) {
      e.printStackTrace();
      post(id + "/error", "{\"errorType\":\"" + e.getClass().getName() + "\"}");
      return;
    }
    post(id + "/response", result);
  }

  private void post(String path, String json) throws IOException, InterruptedException {
    send(request(path).POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(invocations + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    var response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() / 100 != 2) {
      throw new IOException(response.uri() + " answered " + response.statusCode());
    }
    return response;
  }
}
