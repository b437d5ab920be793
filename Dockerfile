FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /taintlint .

FROM scratch
COPY --from=build /taintlint /usr/local/bin/taintlint
ENV PATH=/usr/local/bin
USER 65532:65532
ENTRYPOINT ["taintlint", "fn"]
