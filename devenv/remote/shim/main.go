// Command shim lets Bazel 7, which speaks version 2.0 of the Remote Execution API, use a server that
// starts at 2.1. It forwards every call, and changes only the lowest version that the server announces.
//
// Usage: shim SERVER_SOCKET
//
// It listens on a free port of loopback, and prints the address once the server answers.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	getCapabilities = "/build.bazel.remote.execution.v2.Capabilities/GetCapabilities"
	startTimeout    = time.Minute
	// The server and Bazel agree on their own limit, which is lower.
	maxMessageBytes = 64 << 20
)

// Appended to ServerCapabilities, this merges {major: 2, minor: 0} into field 4, low_api_version.
var lowVersion = []byte{4<<3 | 2, 4, 1 << 3, 2, 2 << 3, 0}

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "Usage: shim SERVER_SOCKET")
		os.Exit(2)
	}
	log.Fatal(serve(os.Args[1]))
}

func serve(socket string) error {
	server, err := grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	if err := server.Invoke(ctx, getCapabilities, new(emptypb.Empty), new(emptypb.Empty), grpc.WaitForReady(true)); err != nil {
		return fmt.Errorf("%s: %w", socket, err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("grpc://%s\n", listener.Addr())
	handler := func(_ any, client grpc.ServerStream) error { return forward(client, server) }
	return grpc.NewServer(grpc.UnknownServiceHandler(handler), grpc.MaxRecvMsgSize(maxMessageBytes)).Serve(listener)
}

// forward carries each message as the unknown fields of an empty one.
func forward(client grpc.ServerStream, server *grpc.ClientConn) error {
	method, _ := grpc.MethodFromServerStream(client)
	headers, _ := metadata.FromIncomingContext(client.Context())
	ctx := metadata.NewOutgoingContext(client.Context(), headers)
	call, err := server.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	if err != nil {
		return err
	}
	go func() {
		for {
			request := new(emptypb.Empty)
			if client.RecvMsg(request) != nil || call.SendMsg(request) != nil {
				_ = call.CloseSend() // The loop below reports how the call ended.
				return
			}
		}
	}()
	for {
		response := new(emptypb.Empty)
		if err := call.RecvMsg(response); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if method == getCapabilities {
			response.ProtoReflect().SetUnknown(append(response.ProtoReflect().GetUnknown(), lowVersion...))
		}
		if err := client.SendMsg(response); err != nil {
			return err
		}
	}
}
