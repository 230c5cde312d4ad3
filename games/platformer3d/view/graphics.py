"""The little OpenGL that the view needs: one shader, meshes of faces, and a canvas off screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.graphics.vertexbuffer import BufferObject
from pyglet.image.buffer import Framebuffer, Renderbuffer

from gpagents.games.platformer3d.view.textures import SIZE, Texture, paint_textures

Vertices = NDArray[Any]
"""An array of `mesher.Vertex`."""
Viewport = tuple[int, int, int, int]
HORIZON = (206, 226, 244)

# Everything but the texture look-up is done for each vertex, since software renderers pay dearly for pixels.
_VERTEX_SHADER = f"""#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 texel;
layout(location = 2) in vec4 colour;
uniform mat4 matrix;
uniform float haze;
uniform float seconds;
out vec2 across;
flat out float sheet;
out vec4 tint;
out float fog;
void main() {{
    gl_Position = matrix * vec4(position, 1.0);
    across = texel.xy + (texel.z == {Texture.LAVA.value}.0 ? vec2(0.13, 0.21) * seconds : vec2(0.0));
    sheet = texel.z;
    fog = clamp(gl_Position.w * haze - 0.08, 0.0, 0.85);
    tint = vec4(colour.rgb * (1.0 - fog), colour.a);
}}"""
_FRAGMENT_SHADER = f"""#version 330 core
uniform sampler2DArray textures;
in vec2 across;
flat in float sheet;
in vec4 tint;
in float fog;
out vec4 pixel;
void main() {{
    pixel = texture(textures, vec3(across, sheet)) * tint + vec4(vec3{HORIZON} / 255.0 * fog, 0.0);
}}"""


class Mesh:
    """Faces held by OpenGL."""

    def __init__(self) -> None:
        self._array, self._vertices, self._indices = VertexArray(), BufferObject(1), BufferObject(1)
        self.faces = 0

    def load(self, vertices: Vertices) -> "Mesh":
        self.faces = len(vertices) // 4
        indices = (4 * np.arange(self.faces)[:, None] + (0, 1, 2, 0, 2, 3)).astype(np.uint32)
        with self._array:
            for target, buffer, data in (
                (gl.GL_ARRAY_BUFFER, self._vertices, vertices),
                (gl.GL_ELEMENT_ARRAY_BUFFER, self._indices, indices),
            ):
                gl.glBindBuffer(target, buffer.id)
                gl.glBufferData(target, data.nbytes, data.ctypes.data, gl.GL_DYNAMIC_DRAW)
            layout = (3, gl.GL_FLOAT, False), (4, gl.GL_UNSIGNED_BYTE, False), (4, gl.GL_UNSIGNED_BYTE, True)
            for location, (_, offset, *_) in enumerate((vertices.dtype.fields or {}).values()):
                gl.glEnableVertexAttribArray(location)
                gl.glVertexAttribPointer(location, *layout[location], vertices.itemsize, offset)
        return self

    def draw(self) -> None:
        if self.faces:
            self._array.bind()
            gl.glDrawElements(gl.GL_TRIANGLES, 6 * self.faces, gl.GL_UNSIGNED_INT, 0)

    def close(self) -> None:
        for held in (self._array, self._vertices, self._indices):
            held.delete()


class Painter:
    """The shader with its textures, and the state of OpenGL while a scene is drawn."""

    def __init__(self) -> None:
        self._program = ShaderProgram(Shader(_VERTEX_SHADER, "vertex"), Shader(_FRAGMENT_SHADER, "fragment"))
        self._textures = gl.GLuint()
        sheet, target = paint_textures(), gl.GL_TEXTURE_2D_ARRAY
        gl.glGenTextures(1, self._textures)
        gl.glBindTexture(target, self._textures)
        shape = (SIZE, SIZE, len(sheet))
        gl.glTexImage3D(target, 0, gl.GL_RGBA8, *shape, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, sheet.ctypes.data)
        gl.glGenerateMipmap(target)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST_MIPMAP_NEAREST)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)

    @contextmanager
    def painting(self, viewport: Viewport, seconds: float) -> Iterator[None]:
        """Afterwards the viewport is as it was, and depth tests, culling and blending are off."""
        before = (gl.GLint * 4)()
        gl.glGetIntegerv(gl.GL_VIEWPORT, before)
        gl.glViewport(*viewport)
        gl.glScissor(*viewport)
        switches = (gl.GL_SCISSOR_TEST, gl.GL_DEPTH_TEST, gl.GL_CULL_FACE)
        for switch in switches:
            gl.glEnable(switch)
        gl.glDisable(gl.GL_BLEND)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        gl.glBindTexture(gl.GL_TEXTURE_2D_ARRAY, self._textures)
        self._program["seconds"] = seconds % 100
        try:
            yield
        finally:
            for switch in (*switches, gl.GL_BLEND):
                gl.glDisable(switch)
            gl.glDepthMask(True)
            gl.glBindVertexArray(0)
            self._program.stop()
            gl.glViewport(*before)

    def look_through(self, matrix: NDArray[np.float64], haze: float) -> None:
        self._program["matrix"], self._program["haze"] = matrix.T.ravel().tolist(), haze
        self._program.use()

    def blend(self) -> None:
        """What is drawn from now on is see-through, and hides nothing."""
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glDepthMask(False)

    def close(self) -> None:
        self._program.delete()
        gl.glDeleteTextures(1, self._textures)


class Canvas:
    """Somewhere to draw other than a window."""

    def __init__(self) -> None:
        self._frame = Framebuffer()
        self._buffers: list[Renderbuffer] = []
        self._size = (0, 0)

    def begin(self, size: tuple[int, int]) -> None:
        if size != self._size:
            self._size = size
            self._buffers = [Renderbuffer(*size, gl.GL_RGBA8), Renderbuffer(*size, gl.GL_DEPTH_COMPONENT24)]
            self._frame.attach_renderbuffer(self._buffers[0])
            self._frame.attach_renderbuffer(self._buffers[1], attachment=gl.GL_DEPTH_ATTACHMENT)
        self._frame.bind()

    def finish(self) -> bytes:
        """The picture as RGBA, from the bottom row up."""
        pixels = np.empty(4 * self._size[0] * self._size[1], np.uint8)
        gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        self._frame.unbind()
        return pixels.tobytes()
